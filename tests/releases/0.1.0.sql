-- Synthetic records from a seeded generator. They describe no real patient.
BEGIN TRANSACTION;
CREATE TABLE "Aturan" (
	version INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	premise TEXT NOT NULL, 
	conclusion TEXT NOT NULL, 
	confidence DOUBLE, 
	cases DOUBLE NOT NULL, 
	errors DOUBLE, 
	inherited BOOLEAN NOT NULL, 
	PRIMARY KEY (number), 
	CONSTRAINT rulegen_rules_active CHECK (1 = 1)
);
INSERT INTO "Aturan" VALUES(7,1,'Syok = Ya','DBD',5.58333333333333348136e-01,2.0,0.0,0);
INSERT INTO "Aturan" VALUES(7,2,'Suhu > 38.5 AND Sistolik < 115','Syok = Ya',NULL,2.0,NULL,0);
INSERT INTO "Aturan" VALUES(7,3,'diare = Tidak AND batuk = Tidak AND demam = Tidak AND Sistolik <= 150 AND mual = Tidak','Diabetes',3.92925417884814720537e-01,5.0,2.0,0);
INSERT INTO "Aturan" VALUES(7,4,'diare = Tidak AND batuk = Tidak AND demam = Tidak AND Sistolik <= 150 AND mual = Ya','Gastritis',6.9098539461700414499e-01,5.0,0.0,0);
INSERT INTO "Aturan" VALUES(7,5,'diare = Tidak AND batuk = Tidak AND demam = Tidak AND Sistolik > 150','Hipertensi',6.97095547856167230271e-01,10.0,1.0,0);
INSERT INTO "Aturan" VALUES(7,6,'diare = Tidak AND batuk = Tidak AND demam = Ya AND Trombosit <= 95','DBD',7.00849245980466384331e-01,6.6,0.0,0);
INSERT INTO "Aturan" VALUES(7,7,'diare = Tidak AND batuk = Tidak AND demam = Ya AND Trombosit > 95','Tifoid',5.22055222967194754168e-01,4.4,4.00000000000000355271e-01,0);
INSERT INTO "Aturan" VALUES(7,8,'diare = Tidak AND batuk = Ya','ISPA',7.6687023211964722158e-01,16.0,2.0,0);
INSERT INTO "Aturan" VALUES(7,9,'diare = Ya','Gastroenteritis',7.34674749366745372114e-01,13.0,2.0,0);
CREATE TABLE "Kasus" ("No_Kasus" BIGINT, "No_Pasien" BIGINT, "Umur" DOUBLE PRECISION, "batuk" TEXT, "demam" TEXT, "diare" TEXT, "mual" TEXT, "pusing" TEXT, "Sistolik" DOUBLE PRECISION, "Diastolik" DOUBLE PRECISION, "Suhu" DOUBLE PRECISION, "Trombosit" DOUBLE PRECISION, "Hasil_Diagnosis" TEXT, CONSTRAINT rulegen_derived_62d172009477c696c04a19a8faac3a0d1b82a68613d1 CHECK (1 = 1));
INSERT INTO "Kasus" VALUES(1,1,18.0,'Tidak','Ya','Ya','Tidak','Tidak',121.0,80.0,37.2,288.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(2,2,14.0,'Ya','Tidak','Tidak','Tidak','Tidak',127.0,84.0,36.9,283.0,'ISPA');
INSERT INTO "Kasus" VALUES(3,3,36.0,'Ya','Tidak','Tidak','Tidak','Tidak',106.0,70.0,37.4,NULL,'ISPA');
INSERT INTO "Kasus" VALUES(4,4,20.0,'Ya','Tidak','Tidak','Tidak','Tidak',112.0,74.0,36.7,255.0,'ISPA');
INSERT INTO "Kasus" VALUES(5,5,56.0,'Tidak','Tidak','Tidak','Tidak','Ya',116.0,77.0,36.5,NULL,'Diabetes');
INSERT INTO "Kasus" VALUES(6,6,8.0,'Tidak','Ya','Tidak','Ya','Tidak',104.0,69.0,38.5,90.0,'DBD');
INSERT INTO "Kasus" VALUES(7,7,29.0,'Tidak','Tidak','Tidak','Ya','Tidak',119.0,79.0,36.4,357.0,'Gastritis');
INSERT INTO "Kasus" VALUES(8,8,19.0,'Tidak','Tidak','Ya','Tidak','Tidak',110.0,73.0,36.3,228.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(9,9,18.0,'Ya','Tidak','Tidak','Tidak','Tidak',125.0,83.0,37.1,180.0,'Gastritis');
INSERT INTO "Kasus" VALUES(10,10,25.0,'Tidak','Ya','Tidak','Ya','Tidak',118.0,78.0,39.0,186.0,'Tifoid');
INSERT INTO "Kasus" VALUES(11,11,53.0,'Tidak','Tidak','Tidak','Tidak','Ya',133.0,88.0,36.1,NULL,'Diabetes');
INSERT INTO "Kasus" VALUES(12,12,9.0,'Ya','Ya','Ya','Tidak','Tidak',115.0,76.0,37.2,279.0,'ISPA');
INSERT INTO "Kasus" VALUES(13,13,1.0,'Tidak','Ya','Tidak','Tidak','Tidak',111.0,74.0,38.8,NULL,'DBD');
INSERT INTO "Kasus" VALUES(14,4,30.0,'Ya','Tidak','Tidak','Tidak','Tidak',117.0,78.0,37.2,NULL,'ISPA');
INSERT INTO "Kasus" VALUES(15,14,16.0,'Tidak','Ya','Ya','Ya','Tidak',118.0,78.0,36.5,319.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(16,5,17.0,'Ya','Tidak','Tidak','Tidak','Tidak',110.0,73.0,38.1,NULL,'ISPA');
INSERT INTO "Kasus" VALUES(17,15,16.0,'Tidak','Ya','Tidak','Tidak','Tidak',123.0,82.0,38.9,68.0,'DBD');
INSERT INTO "Kasus" VALUES(18,16,57.0,'Tidak','Tidak','Tidak','Tidak','Ya',126.0,84.0,36.8,NULL,'Gastritis');
INSERT INTO "Kasus" VALUES(19,17,57.0,'Tidak','Tidak','Tidak','Tidak','Ya',164.0,109.0,36.9,NULL,'Hipertensi');
INSERT INTO "Kasus" VALUES(20,18,59.0,'Tidak','Tidak','Tidak','Tidak','Ya',184.0,122.0,37.1,259.0,'ISPA');
INSERT INTO "Kasus" VALUES(21,19,6.0,'Ya','Ya','Tidak','Tidak','Tidak',111.0,74.0,36.5,191.0,'ISPA');
INSERT INTO "Kasus" VALUES(22,7,43.0,'Ya','Ya','Tidak','Tidak','Tidak',124.0,82.0,38.6,247.0,'ISPA');
INSERT INTO "Kasus" VALUES(23,14,31.0,'Tidak','Tidak','Ya','Ya','Tidak',114.0,76.0,37.8,249.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(24,20,32.0,'Tidak','Tidak','Ya','Tidak','Tidak',121.0,80.0,37.5,261.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(25,2,20.0,'Tidak','Ya','Ya','Tidak','Tidak',109.0,72.0,38.4,257.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(26,21,68.0,'Tidak','Tidak','Tidak','Tidak','Ya',176.0,117.0,36.8,304.0,'Hipertensi');
INSERT INTO "Kasus" VALUES(27,22,26.0,'Tidak','Ya','Tidak','Ya','Tidak',120.0,80.0,39.1,184.0,'Tifoid');
INSERT INTO "Kasus" VALUES(28,23,29.0,'Tidak','Ya','Tidak','Ya','Tidak',131.0,87.0,38.3,187.0,'Tifoid');
INSERT INTO "Kasus" VALUES(29,4,18.0,'Tidak','Tidak','Ya','Ya','Tidak',104.0,69.0,37.8,297.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(30,24,2.0,'Tidak','Tidak','Ya','Tidak','Tidak',113.0,75.0,37.3,258.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(31,15,32.0,'Tidak','Ya','Ya','Ya','Tidak',108.0,72.0,37.0,281.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(32,25,34.0,'Tidak','Tidak','Tidak','Tidak','Ya',155.0,103.0,37.3,NULL,'Hipertensi');
INSERT INTO "Kasus" VALUES(33,5,21.0,'Ya','Ya','Tidak','Tidak','Tidak',110.0,73.0,37.4,291.0,'Hipertensi');
INSERT INTO "Kasus" VALUES(34,26,17.0,'Ya','Tidak','Ya','Tidak','Tidak',117.0,78.0,37.2,283.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(35,27,23.0,'Tidak','Tidak','Tidak','Ya','Tidak',118.0,78.0,36.6,260.0,'Gastritis');
INSERT INTO "Kasus" VALUES(36,3,65.0,'Tidak','Tidak','Tidak','Tidak','Ya',161.0,107.0,36.5,304.0,'Hipertensi');
INSERT INTO "Kasus" VALUES(37,28,33.0,'Tidak','Tidak','Tidak','Ya','Tidak',112.0,74.0,36.9,279.0,'Gastritis');
INSERT INTO "Kasus" VALUES(38,5,13.0,'Tidak','Ya','Tidak','Tidak','Tidak',120.0,80.0,39.5,67.0,'DBD');
INSERT INTO "Kasus" VALUES(39,29,28.0,'Tidak','Ya','Tidak','Ya','Tidak',128.0,85.0,38.9,199.0,'Tifoid');
INSERT INTO "Kasus" VALUES(40,30,52.0,'Tidak','Tidak','Tidak','Tidak','Ya',150.0,100.0,36.0,NULL,'Tifoid');
INSERT INTO "Kasus" VALUES(41,31,52.0,'Tidak','Tidak','Tidak','Ya','Tidak',118.0,78.0,37.0,222.0,'Gastritis');
INSERT INTO "Kasus" VALUES(42,14,62.0,'Tidak','Tidak','Tidak','Tidak','Ya',161.0,107.0,36.6,176.0,'Hipertensi');
INSERT INTO "Kasus" VALUES(43,2,30.0,'Tidak','Tidak','Tidak','Ya','Tidak',123.0,82.0,36.3,236.0,'Gastritis');
INSERT INTO "Kasus" VALUES(44,24,34.0,'Tidak','Tidak','Tidak','Tidak','Ya',161.0,107.0,36.9,337.0,'Hipertensi');
INSERT INTO "Kasus" VALUES(45,25,42.0,'Tidak','Tidak','Tidak','Tidak','Ya',162.0,108.0,36.9,NULL,'Hipertensi');
INSERT INTO "Kasus" VALUES(46,32,32.0,'Tidak','Ya','Tidak','Tidak','Tidak',107.0,71.0,38.6,95.0,'DBD');
INSERT INTO "Kasus" VALUES(47,33,23.0,'Ya','Ya','Tidak','Tidak','Tidak',118.0,78.0,39.1,270.0,'ISPA');
INSERT INTO "Kasus" VALUES(48,34,16.0,'Tidak','Tidak','Ya','Tidak','Tidak',108.0,72.0,36.6,235.0,'Gastroenteritis');
INSERT INTO "Kasus" VALUES(49,35,43.0,'Ya','Ya','Tidak','Tidak','Tidak',124.0,82.0,36.6,337.0,'ISPA');
INSERT INTO "Kasus" VALUES(50,36,3.0,'Tidak','Ya','Tidak','Tidak','Tidak',117.0,78.0,38.5,91.0,'DBD');
INSERT INTO "Kasus" VALUES(51,37,47.0,'Tidak','Tidak','Tidak','Tidak','Ya',128.0,85.0,37.1,182.0,'Diabetes');
INSERT INTO "Kasus" VALUES(52,38,18.0,'Ya','Ya','Tidak','Tidak','Tidak',108.0,72.0,37.5,322.0,'ISPA');
INSERT INTO "Kasus" VALUES(53,39,26.0,'Tidak','Ya','Tidak','Ya','Tidak',127.0,84.0,38.9,54.0,'DBD');
INSERT INTO "Kasus" VALUES(54,40,16.0,'Ya','Ya','Tidak','Tidak','Tidak',126.0,84.0,37.6,261.0,'ISPA');
INSERT INTO "Kasus" VALUES(55,20,50.0,'Tidak','Tidak','Tidak','Tidak','Ya',173.0,115.0,36.5,303.0,'Hipertensi');
INSERT INTO "Kasus" VALUES(56,20,4.0,'Ya','Tidak','Tidak','Tidak','Tidak',143.0,95.0,37.2,255.0,'ISPA');
INSERT INTO "Kasus" VALUES(57,41,66.0,'Tidak','Tidak','Tidak','Tidak','Ya',161.0,107.0,36.5,NULL,'Hipertensi');
INSERT INTO "Kasus" VALUES(58,42,64.0,'Tidak','Tidak','Ya','Tidak','Tidak',142.0,94.0,36.9,308.0,'Diabetes');
INSERT INTO "Kasus" VALUES(59,43,18.0,'Ya','Tidak','Tidak','Tidak','Tidak',117.0,78.0,38.2,191.0,'ISPA');
INSERT INTO "Kasus" VALUES(60,44,25.0,'Ya','Ya','Tidak','Tidak','Tidak',122.0,81.0,37.0,246.0,'ISPA');
CREATE TABLE "Rekam_Medis" ("No_RM" TEXT, "Tanggal_Kunjungan" TEXT, "Tanggal_Lahir" TEXT, "Keluhan" TEXT, "Tekanan_Darah" TEXT, "Suhu" TEXT, "Trombosit" TEXT, "Lama_Rawat" TEXT, "Pulang" TEXT, "Hasil_Diagnosis" TEXT, CONSTRAINT rulegen_imported_50045457072e CHECK (1 = 1));
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0068','2024-01-06','23/12/2005','demam, diare','121/80','37,2 °C','288','15','1','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0049','2024-01-06','26/12/2009','batuk','127/84','36,9 °C','283','3','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0119','2024-01-11','15/12/1987','batuk','106/70','37,4 °C',NULL,'1','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0024','2024-01-15','31/12/2003','batuk','112/74','36,7 °C','255','1','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0113','2024-01-25','14/12/1967','pusing','116/77','36,5 °C',NULL,'2','1','Diabetes');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0011','2024-01-25','19/01/2016','demam, mual','104/69','38,5 °C','90','36','0','DBD');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0075','2024-01-31','09/01/1995','mual','119/79','36,4 °C','357','2','1','Gastritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0070','2024-02-03','19/01/2005','diare','110/73','36,3 °C','228','2','1','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0107','2024-02-13','30/01/2006','batuk','125/83','37,1 °C','180','6','1','Gastritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0036','2024-02-21','02/02/1999','demam, mual','118/78','39,0 °C','186','134','0','Tifoid');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0108','2024-02-24','15/01/1971','pusing','133/88','36,1 °C',NULL,'7','1','Diabetes');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0080','2024-02-24','17/02/2015','demam, batuk, diare','115/76','37,2 °C','279','1','0','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0106','2024-02-24','23/02/2023','demam','111/74','38,8 °C',NULL,'50','1','DBD');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0024','2024-03-08','14/02/1994','batuk','117/78','37,2 °C',NULL,'1','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0091','2024-03-25','13/03/2008','demam, diare, mual','118/78','36,5 °C','319','24','1','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0113','2024-03-26','14/03/2007','batuk','110/73','38,1 °C',NULL,'2','0','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0006','2024-04-07','26/03/2008','demam','123/82','38,9 °C','68','70','0','DBD');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0044','2024-04-08','25/02/1967','pusing','126/84','36,8 °C',NULL,'1','1','Gastritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0076','2024-04-23','12/03/1967','pusing','164/109','36,9 °C',NULL,'1','1','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0013','2024-04-29','16/03/1965','pusing','184/122','37,1 °C','259','3','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0061','2024-05-11','07/05/2018','demam, batuk','111/74','36,5 °C','191','1','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0075','2024-05-14','12/04/1981','demam, batuk','124/82','38,6 °C','247','3','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0091','2024-05-20','27/04/1993','diare, mual','114/76','37,8 °C','249','3','1','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0111','2024-06-05','12/05/1992','diare','121/80','37,5 °C','261','2','1','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0049','2024-06-11','27/05/2004','demam, diare','109/72','38,4 °C','257','39','1','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0053','2024-06-24','04/05/1956','pusing','176/117','36,8 °C','304','1','0','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0057','2024-06-30','11/06/1998','demam, mual','120/80','39,1 °C','184','10','1','Tifoid');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0114','2024-07-02','11/06/1995','demam, mual','131/87','38,3 °C','187','41','1','Tifoid');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0024','2024-07-06','23/06/2006','diare, mual','104/69','37,8 °C','297','4','0','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0060','2024-07-08','07/07/2022','diare','113/75','37,3 °C','258','1','0','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0006','2024-07-16','22/06/1992','demam, diare, mual','108/72','37,0 °C','281','5','1','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0051','2024-08-12','18/07/1990','pusing','155/103','37,3 °C',NULL,'3','0','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0113','2024-08-16','01/08/2003','demam, batuk','110/73','37,4 °C','291','12','0','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0074','2024-08-28','16/08/2007','batuk, diare','117/78','37,2 °C','283','2','0','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0042','2024-09-01','15/08/2001','mual','118/78','36,6 °C','260','3','1','Gastritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0119','2024-09-10','24/07/1959','pusing','161/107','36,5 °C','304','3','0','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0072','2024-09-20','27/08/1991','mual','112/74','36,9 °C','279','6','0','Gastritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0113','2024-09-24','15/09/2011','demam','120/80','39,5 °C','67','4','0','DBD');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0002','2024-10-04','13/09/1996','demam, mual','128/85','38,9 °C','199','33','1','Tifoid');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0055','2024-10-20','11/09/1972','pusing','150/100','36,0 °C',NULL,'3','1','Tifoid');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0100','2024-10-25','16/09/1972','mual','118/78','37,0 °C','222','4','0','Gastritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0091','2024-10-27','11/09/1962','pusing','161/107','36,6 °C','176','2','0','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0049','2024-10-29','07/10/1994','mual','123/82','36,3 °C','236','1','1','Gastritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0060','2024-11-03','09/10/1990','pusing','161/107','36,9 °C','337','2','1','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0051','2024-11-12','12/10/1982','pusing','162/108','36,9 °C',NULL,'1','1','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0063','2024-11-14','21/10/1992','demam','107/71','38,6 °C','95','17','0','DBD');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0028','2024-11-21','04/11/2001','demam, batuk','118/78','39,1 °C','270','3','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0094','2024-11-22','10/11/2008','diare','108/72','36,6 °C','235','4','1','Gastroenteritis');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0010','2024-11-24','23/10/1981','demam, batuk','124/82','36,6 °C','337','51','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0050','2024-12-04','02/12/2021','demam','117/78','38,5 °C','91','13','1','DBD');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0034','2024-12-05','31/10/1977','pusing','128/85','37,1 °C','182','7','1','Diabetes');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0088','2024-12-05','22/11/2006','demam, batuk','108/72','37,5 °C','322','3','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0090','2024-12-06','17/11/1998','demam, mual','127/84','38,9 °C','54','7','1','DBD');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0085','2024-12-06','24/11/2008','demam, batuk','126/84','37,6 °C','261','7','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0111','2024-12-16','09/11/1974','pusing','173/115','36,5 °C','303','2','0','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0111','2024-12-20','17/12/2020','batuk','143/95','37,2 °C','255','2','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0022','2024-12-21','02/11/1958','pusing','161/107','36,5 °C',NULL,'2','0','Hipertensi');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0014','2024-12-21','03/11/1960','diare','142/94','36,9 °C','308','1','1','Diabetes');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0016','2024-12-21','08/12/2006','batuk','117/78','38,2 °C','191','4','1','ISPA');
INSERT INTO "Rekam_Medis" VALUES('SINTETIS-0087','2024-12-25','07/12/1999','demam, batuk','122/81','37,0 °C','246','11','1','ISPA');
CREATE TABLE rulegen_accounts (
	place INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	password_hash TEXT NOT NULL, 
	PRIMARY KEY (place)
);
INSERT INTO "rulegen_accounts" VALUES(0,'dokter','clinician','scrypt:32768:8:1$7N611nyKawwbivSW$520ebe0d4793aabd18535f614e2c840673f05379893faf1a7b8911ae44e692c9710687bd6167200802f71e6ac6d66a0b2bcee3e5b217931a35e57a5ea805f6a1');
CREATE TABLE rulegen_active (
	id INTEGER NOT NULL, 
	version INTEGER, 
	aturan_digest VARCHAR(64), 
	PRIMARY KEY (id), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_active" VALUES(1,7,'a2809c4eafb638de213128b4a1f74bd62d9caa5210e98ac72a1f3109e1459f3f');
CREATE TABLE rulegen_advice (
	place INTEGER NOT NULL, 
	target TEXT NOT NULL, 
	diagnosis TEXT NOT NULL, 
	advice TEXT NOT NULL, 
	PRIMARY KEY (place)
);
INSERT INTO "rulegen_advice" VALUES(0,'Hasil_Diagnosis','DBD','Periksa trombosit.');
CREATE TABLE rulegen_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT rulegen_alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "rulegen_alembic_version" VALUES('0004');
CREATE TABLE rulegen_attributes (
	version INTEGER NOT NULL, 
	place INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	known_values TEXT, 
	PRIMARY KEY (version, place), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_attributes" VALUES(1,0,'Umur',NULL);
INSERT INTO "rulegen_attributes" VALUES(1,1,'batuk','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(1,2,'demam','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(1,3,'diare','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(1,4,'mual','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(1,5,'pusing','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(1,6,'Sistolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(1,7,'Diastolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(1,8,'Suhu',NULL);
INSERT INTO "rulegen_attributes" VALUES(1,9,'Trombosit',NULL);
INSERT INTO "rulegen_attributes" VALUES(2,0,'Umur',NULL);
INSERT INTO "rulegen_attributes" VALUES(2,1,'batuk','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(2,2,'demam','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(2,3,'diare','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(2,4,'mual','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(2,5,'pusing','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(2,6,'Sistolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(2,7,'Diastolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(2,8,'Suhu',NULL);
INSERT INTO "rulegen_attributes" VALUES(2,9,'Trombosit',NULL);
INSERT INTO "rulegen_attributes" VALUES(3,0,'Umur',NULL);
INSERT INTO "rulegen_attributes" VALUES(3,1,'batuk','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(3,2,'demam','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(3,3,'diare','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(3,4,'mual','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(3,5,'pusing','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(3,6,'Sistolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(3,7,'Diastolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(3,8,'Suhu',NULL);
INSERT INTO "rulegen_attributes" VALUES(3,9,'Trombosit',NULL);
INSERT INTO "rulegen_attributes" VALUES(4,0,'Umur',NULL);
INSERT INTO "rulegen_attributes" VALUES(4,1,'batuk','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(4,2,'demam','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(4,3,'diare','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(4,4,'mual','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(4,5,'pusing','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(4,6,'Sistolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(4,7,'Diastolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(4,8,'Suhu',NULL);
INSERT INTO "rulegen_attributes" VALUES(4,9,'Trombosit',NULL);
INSERT INTO "rulegen_attributes" VALUES(5,0,'Umur','["Anak","Dewasa"]');
INSERT INTO "rulegen_attributes" VALUES(5,1,'batuk','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(5,2,'demam','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(5,3,'diare','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(5,4,'mual','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(5,5,'pusing','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(5,6,'Sistolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(5,7,'Diastolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(5,8,'Suhu',NULL);
INSERT INTO "rulegen_attributes" VALUES(5,9,'Trombosit',NULL);
INSERT INTO "rulegen_attributes" VALUES(6,0,'Umur',NULL);
INSERT INTO "rulegen_attributes" VALUES(6,1,'batuk','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(6,2,'demam','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(6,3,'diare','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(6,4,'mual','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(6,5,'pusing','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(6,6,'Sistolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(6,7,'Diastolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(6,8,'Suhu',NULL);
INSERT INTO "rulegen_attributes" VALUES(6,9,'Trombosit',NULL);
INSERT INTO "rulegen_attributes" VALUES(7,0,'Umur',NULL);
INSERT INTO "rulegen_attributes" VALUES(7,1,'batuk','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(7,2,'demam','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(7,3,'diare','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(7,4,'mual','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(7,5,'pusing','["Tidak","Ya"]');
INSERT INTO "rulegen_attributes" VALUES(7,6,'Sistolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(7,7,'Diastolik',NULL);
INSERT INTO "rulegen_attributes" VALUES(7,8,'Suhu',NULL);
INSERT INTO "rulegen_attributes" VALUES(7,9,'Trombosit',NULL);
INSERT INTO "rulegen_attributes" VALUES(7,10,'Syok','["Ya","Tidak"]');
CREATE TABLE rulegen_choices (
	place INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (place)
);
CREATE TABLE rulegen_consultations (
	number INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	findings TEXT NOT NULL, 
	conclusion TEXT, 
	confidence DOUBLE, 
	confirmed TEXT, 
	PRIMARY KEY (number), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_consultations" VALUES(1,7,'2027-01-02 13:23:13.088237','{"batuk":"Tidak","demam":"Ya","diare":"Tidak","mual":"Ya","pusing":"Tidak","Suhu":39.1}','DBD',5.46442800004444562134e-01,'Tifoid');
INSERT INTO "rulegen_consultations" VALUES(2,3,'2027-01-02 13:23:13.144109','{"Sistolik":170.0,"Diastolik":100.0}','Hipertensi',6.93113978269148334199e-01,NULL);
CREATE TABLE rulegen_curves (
	version INTEGER NOT NULL, 
	place INTEGER NOT NULL, 
	node INTEGER NOT NULL, 
	time DOUBLE NOT NULL, 
	censored DOUBLE NOT NULL, 
	events DOUBLE NOT NULL, 
	PRIMARY KEY (version, place), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_curves" VALUES(2,0,1,1.0,2.0,8.0);
INSERT INTO "rulegen_curves" VALUES(2,1,1,2.0,5.0,6.0);
INSERT INTO "rulegen_curves" VALUES(2,2,1,3.0,2.0,5.0);
INSERT INTO "rulegen_curves" VALUES(2,3,1,4.0,2.0,2.0);
INSERT INTO "rulegen_curves" VALUES(2,4,1,6.0,1.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,5,1,7.0,0.0,2.0);
INSERT INTO "rulegen_curves" VALUES(2,6,2,1.0,1.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,7,2,3.0,0.0,3.0);
INSERT INTO "rulegen_curves" VALUES(2,8,2,4.0,1.0,0.0);
INSERT INTO "rulegen_curves" VALUES(2,9,2,5.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,10,2,7.0,0.0,2.0);
INSERT INTO "rulegen_curves" VALUES(2,11,2,10.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,12,2,11.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,13,2,12.0,1.0,0.0);
INSERT INTO "rulegen_curves" VALUES(2,14,2,13.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,15,2,15.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,16,2,17.0,1.0,0.0);
INSERT INTO "rulegen_curves" VALUES(2,17,2,24.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,18,2,33.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,19,2,36.0,1.0,0.0);
INSERT INTO "rulegen_curves" VALUES(2,20,2,39.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,21,2,41.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,22,2,50.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,23,2,51.0,0.0,1.0);
INSERT INTO "rulegen_curves" VALUES(2,24,2,70.0,1.0,0.0);
INSERT INTO "rulegen_curves" VALUES(2,25,2,134.0,1.0,0.0);
CREATE TABLE rulegen_figures (
	version INTEGER NOT NULL, 
	node INTEGER NOT NULL, 
	class_weights TEXT, 
	mean DOUBLE, 
	squares DOUBLE, 
	improvement DOUBLE, 
	complexity DOUBLE, 
	PRIMARY KEY (version, node), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_figures" VALUES(1,0,NULL,1.14166666666666660745e+01,2.78665833333333248442e+04,8.39441252587991402871e+03,3.01235800078824611514e-01);
INSERT INTO "rulegen_figures" VALUES(1,1,NULL,4.89130434782608780608e+00,3002.45652173913,8.40150966183575633253e+02,3.01490482752726288162e-02);
INSERT INTO "rulegen_figures" VALUES(1,2,NULL,2.63888888888888883954e+00,1.00305555555555542918e+02,0.0,0.0);
INSERT INTO "rulegen_figures" VALUES(1,3,NULL,13.0,2062.0,0.0,0.0);
INSERT INTO "rulegen_figures" VALUES(1,4,NULL,3.28571428571428540981e+01,1.64697142857142862339e+04,0.0,0.0);
INSERT INTO "rulegen_figures" VALUES(2,0,NULL,NULL,NULL,1.99211243901159171798e+01,1.99211243901159171798e+01);
INSERT INTO "rulegen_figures" VALUES(2,1,NULL,NULL,NULL,2.03223735298417151895e+00,2.58805408700893524454e+00);
INSERT INTO "rulegen_figures" VALUES(2,2,NULL,NULL,NULL,4.79209016040769242295e+00,4.79209016040769242295e+00);
INSERT INTO "rulegen_figures" VALUES(3,0,NULL,NULL,NULL,1.24285714285714270492e+01,2.26415094339622646746e-01);
INSERT INTO "rulegen_figures" VALUES(3,1,NULL,NULL,NULL,0.0,0.0);
INSERT INTO "rulegen_figures" VALUES(3,2,NULL,NULL,NULL,7.17520785632240354345e+00,1.69811320754716971181e-01);
INSERT INTO "rulegen_figures" VALUES(3,3,NULL,NULL,NULL,6.56120235067603463363e+00,1.69811320754716971181e-01);
INSERT INTO "rulegen_figures" VALUES(3,4,NULL,NULL,NULL,3.93120393120391042884e-01,0.0);
INSERT INTO "rulegen_figures" VALUES(3,5,NULL,NULL,NULL,5.58169934640522846791e+00,1.13207547169811323373e-01);
INSERT INTO "rulegen_figures" VALUES(3,6,NULL,NULL,NULL,3.40540540540540481728e+00,7.54716981132075442895e-02);
INSERT INTO "rulegen_figures" VALUES(3,7,NULL,NULL,NULL,0.0,0.0);
INSERT INTO "rulegen_figures" VALUES(3,8,NULL,NULL,NULL,0.0,0.0);
INSERT INTO "rulegen_figures" VALUES(3,9,NULL,NULL,NULL,3.78378378378378066315e-01,0.0);
INSERT INTO "rulegen_figures" VALUES(3,10,NULL,NULL,NULL,4.8648648648648595838e-01,0.0);
CREATE TABLE rulegen_keys (
	place INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	name TEXT NOT NULL, 
	created_on TEXT NOT NULL, 
	PRIMARY KEY (place)
);
INSERT INTO "rulegen_keys" VALUES(0,'aae24849842d7082b66f57ce8270bd04da2c39ffb97df22803c270983032c4e5','SIMRS','2024-01-01');
CREATE TABLE rulegen_lists (
	version INTEGER NOT NULL, 
	figures TEXT NOT NULL, 
	PRIMARY KEY (version), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_lists" VALUES(4,'{"class_cases":[7.0,4.0,7.0,11.0,10.0,16.0,5.0],"is_edited":false,"leaves":[],"otherwise":{},"fills":null}');
INSERT INTO "rulegen_lists" VALUES(7,'{"class_cases":[7.0,4.0,7.0,11.0,10.0,16.0,5.0],"is_edited":true,"leaves":[2,3,4,5,6,7,8],"otherwise":{"Syok":"Tidak"},"fills":null}');
CREATE TABLE rulegen_nodes (
	version INTEGER NOT NULL, 
	node INTEGER NOT NULL, 
	attribute INTEGER, 
	threshold DOUBLE, 
	children TEXT NOT NULL, 
	class_cases TEXT NOT NULL, 
	rule_number INTEGER, 
	PRIMARY KEY (version, node), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_nodes" VALUES(1,0,8,38.25,'[1,4]','{"cases":60.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(1,1,2,NULL,'[2,3]','{"cases":46.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(1,2,NULL,NULL,'[]','{"cases":36.0}',1);
INSERT INTO "rulegen_nodes" VALUES(1,3,NULL,NULL,'[]','{"cases":10.0}',2);
INSERT INTO "rulegen_nodes" VALUES(1,4,NULL,NULL,'[]','{"cases":14.0}',3);
INSERT INTO "rulegen_nodes" VALUES(2,0,2,NULL,'[1,2]','{"censored":19.0,"event":41.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(2,1,NULL,NULL,'[]','{"censored":12.0,"event":24.0}',1);
INSERT INTO "rulegen_nodes" VALUES(2,2,NULL,NULL,'[]','{"censored":7.0,"event":17.0}',2);
INSERT INTO "rulegen_nodes" VALUES(3,0,9,135.5,'[1,2]','{"DBD":7.0,"Diabetes":4.0,"Gastritis":7.0,"Gastroenteritis":11.0,"Hipertensi":10.0,"ISPA":16.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(3,1,NULL,NULL,'[]','{"DBD":6.0,"ISPA":1.0}',1);
INSERT INTO "rulegen_nodes" VALUES(3,2,1,NULL,'[3,10]','{"DBD":1.0,"Diabetes":4.0,"Gastritis":7.0,"Gastroenteritis":11.0,"Hipertensi":10.0,"ISPA":15.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(3,3,3,NULL,'[5,4]','{"DBD":1.0,"Diabetes":4.0,"Gastritis":6.0,"Gastroenteritis":10.0,"Hipertensi":9.0,"ISPA":1.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(3,4,NULL,NULL,'[]','{"Diabetes":1.0,"Gastroenteritis":10.0}',2);
INSERT INTO "rulegen_nodes" VALUES(3,5,6,152.5,'[6,9]','{"DBD":1.0,"Diabetes":3.0,"Gastritis":6.0,"Hipertensi":9.0,"ISPA":1.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(3,6,9,210.5,'[8,7]','{"DBD":1.0,"Diabetes":3.0,"Gastritis":6.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(3,7,NULL,NULL,'[]','{"Diabetes":2.0,"Gastritis":6.0,"Tifoid":1.0}',3);
INSERT INTO "rulegen_nodes" VALUES(3,8,NULL,NULL,'[]','{"DBD":1.0,"Diabetes":1.0,"Tifoid":4.0}',4);
INSERT INTO "rulegen_nodes" VALUES(3,9,NULL,NULL,'[]','{"Hipertensi":9.0,"ISPA":1.0}',5);
INSERT INTO "rulegen_nodes" VALUES(3,10,NULL,NULL,'[]','{"Gastritis":1.0,"Gastroenteritis":1.0,"Hipertensi":1.0,"ISPA":14.0}',6);
INSERT INTO "rulegen_nodes" VALUES(5,0,3,NULL,'[1,14]','{"DBD":7.0,"Diabetes":4.0,"Gastritis":7.0,"Gastroenteritis":11.0,"Hipertensi":10.0,"ISPA":16.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(5,1,1,NULL,'[2,13]','{"DBD":7.0,"Diabetes":3.0,"Gastritis":7.0,"Hipertensi":10.0,"ISPA":15.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(5,2,2,NULL,'[3,8]','{"DBD":7.0,"Diabetes":3.0,"Gastritis":6.0,"Hipertensi":9.0,"ISPA":1.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(5,3,6,150.0,'[4,7]','{"Diabetes":3.0,"Gastritis":6.0,"Hipertensi":9.0,"ISPA":1.0,"Tifoid":1.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(5,4,4,NULL,'[5,6]','{"Diabetes":3.0,"Gastritis":6.0,"Tifoid":1.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(5,5,NULL,NULL,'[]','{"Diabetes":3.0,"Gastritis":1.0,"Tifoid":1.0}',1);
INSERT INTO "rulegen_nodes" VALUES(5,6,NULL,NULL,'[]','{"Gastritis":5.0}',2);
INSERT INTO "rulegen_nodes" VALUES(5,7,NULL,NULL,'[]','{"Hipertensi":9.0,"ISPA":1.0}',3);
INSERT INTO "rulegen_nodes" VALUES(5,8,0,NULL,'[9,10]','{"DBD":7.0,"Tifoid":4.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(5,9,NULL,NULL,'[]','{"DBD":5.0}',4);
INSERT INTO "rulegen_nodes" VALUES(5,10,9,95.0,'[11,12]','{"DBD":2.0,"Tifoid":4.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(5,11,NULL,NULL,'[]','{"DBD":2.0}',5);
INSERT INTO "rulegen_nodes" VALUES(5,12,NULL,NULL,'[]','{"Tifoid":4.0}',6);
INSERT INTO "rulegen_nodes" VALUES(5,13,NULL,NULL,'[]','{"Gastritis":1.0,"Hipertensi":1.0,"ISPA":14.0}',7);
INSERT INTO "rulegen_nodes" VALUES(5,14,NULL,NULL,'[]','{"Diabetes":1.0,"Gastroenteritis":11.0,"ISPA":1.0}',8);
INSERT INTO "rulegen_nodes" VALUES(6,0,3,NULL,'[1,12]','{"DBD":7.0,"Diabetes":4.0,"Gastritis":7.0,"Gastroenteritis":11.0,"Hipertensi":10.0,"ISPA":16.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(6,1,1,NULL,'[2,11]','{"DBD":7.0,"Diabetes":3.0,"Gastritis":7.0,"Hipertensi":10.0,"ISPA":15.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(6,2,2,NULL,'[3,8]','{"DBD":7.0,"Diabetes":3.0,"Gastritis":6.0,"Hipertensi":9.0,"ISPA":1.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(6,3,6,150.0,'[4,7]','{"Diabetes":3.0,"Gastritis":6.0,"Hipertensi":9.0,"ISPA":1.0,"Tifoid":1.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(6,4,4,NULL,'[5,6]','{"Diabetes":3.0,"Gastritis":6.0,"Tifoid":1.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(6,5,NULL,NULL,'[]','{"Diabetes":3.0,"Gastritis":1.0,"Tifoid":1.0}',1);
INSERT INTO "rulegen_nodes" VALUES(6,6,NULL,NULL,'[]','{"Gastritis":5.0}',2);
INSERT INTO "rulegen_nodes" VALUES(6,7,NULL,NULL,'[]','{"Hipertensi":9.0,"ISPA":1.0}',3);
INSERT INTO "rulegen_nodes" VALUES(6,8,9,95.0,'[9,10]','{"DBD":7.0,"Tifoid":4.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(6,9,NULL,NULL,'[]','{"DBD":6.6}',4);
INSERT INTO "rulegen_nodes" VALUES(6,10,NULL,NULL,'[]','{"DBD":0.4,"Tifoid":4.0}',5);
INSERT INTO "rulegen_nodes" VALUES(6,11,NULL,NULL,'[]','{"Gastritis":1.0,"Hipertensi":1.0,"ISPA":14.0}',6);
INSERT INTO "rulegen_nodes" VALUES(6,12,NULL,NULL,'[]','{"Diabetes":1.0,"Gastroenteritis":11.0,"ISPA":1.0}',7);
INSERT INTO "rulegen_nodes" VALUES(7,0,3,NULL,'[1,12]','{"DBD":7.0,"Diabetes":4.0,"Gastritis":7.0,"Gastroenteritis":11.0,"Hipertensi":10.0,"ISPA":16.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(7,1,1,NULL,'[2,11]','{"DBD":7.0,"Diabetes":3.0,"Gastritis":7.0,"Hipertensi":10.0,"ISPA":15.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(7,2,2,NULL,'[3,8]','{"DBD":7.0,"Diabetes":3.0,"Gastritis":6.0,"Hipertensi":9.0,"ISPA":1.0,"Tifoid":5.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(7,3,6,150.0,'[4,7]','{"Diabetes":3.0,"Gastritis":6.0,"Hipertensi":9.0,"ISPA":1.0,"Tifoid":1.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(7,4,4,NULL,'[5,6]','{"Diabetes":3.0,"Gastritis":6.0,"Tifoid":1.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(7,5,NULL,NULL,'[]','{"Diabetes":3.0,"Gastritis":1.0,"Tifoid":1.0}',1);
INSERT INTO "rulegen_nodes" VALUES(7,6,NULL,NULL,'[]','{"Gastritis":5.0}',2);
INSERT INTO "rulegen_nodes" VALUES(7,7,NULL,NULL,'[]','{"Hipertensi":9.0,"ISPA":1.0}',3);
INSERT INTO "rulegen_nodes" VALUES(7,8,9,95.0,'[9,10]','{"DBD":7.0,"Tifoid":4.0}',NULL);
INSERT INTO "rulegen_nodes" VALUES(7,9,NULL,NULL,'[]','{"DBD":6.6}',4);
INSERT INTO "rulegen_nodes" VALUES(7,10,NULL,NULL,'[]','{"DBD":0.4,"Tifoid":4.0}',5);
INSERT INTO "rulegen_nodes" VALUES(7,11,NULL,NULL,'[]','{"Gastritis":1.0,"Hipertensi":1.0,"ISPA":14.0}',6);
INSERT INTO "rulegen_nodes" VALUES(7,12,NULL,NULL,'[]','{"Diabetes":1.0,"Gastroenteritis":11.0,"ISPA":1.0}',7);
CREATE TABLE rulegen_notes (
	mark VARCHAR(64) NOT NULL, 
	headers TEXT NOT NULL, 
	nominal TEXT NOT NULL, 
	imports TEXT NOT NULL, 
	recipe TEXT NOT NULL, 
	target TEXT, 
	derived_from TEXT, 
	follows_records BOOLEAN NOT NULL, 
	PRIMARY KEY (mark)
);
INSERT INTO "rulegen_notes" VALUES('rulegen_imported_50045457072e','{}','[]','["60:f750714fb7b09846b632da16653869c19f95bc12e125b08894b5142f86f761b2"]','null',NULL,NULL,1);
INSERT INTO "rulegen_notes" VALUES('rulegen_derived_62d172009477c696c04a19a8faac3a0d1b82a68613d1','{}','["batuk", "demam", "diare", "mual", "pusing", "Hasil_Diagnosis"]','[]','{"long": null, "replacements": {}, "derivations": [{"sources": ["Tanggal_Lahir", "Tanggal_Kunjungan"], "products": ["Umur"], "orders": ["dmy", "dmy"], "months_a_unit": 12, "kind": "age"}, {"sources": ["Tekanan_Darah"], "products": ["Sistolik", "Diastolik"], "kind": "pressure"}, {"sources": ["Keluhan"], "products": ["batuk", "demam", "diare", "mual", "pusing"], "places": {"batuk": 0, "demam": 1, "diare": 2, "mual": 3, "pusing": 4}, "kind": "symptoms"}], "left_out": {"No_RM": "identifier", "Tanggal_Kunjungan": "date", "Tanggal_Lahir": "date", "Lama_Rawat": "excluded", "Pulang": "excluded"}, "scales": {"Umur": {"low": 1.0, "high": 68.0, "decimal": null, "unit": "tahun", "unit_is_assumed": true}, "Sistolik": {"low": 104.0, "high": 184.0, "decimal": null, "unit": null, "unit_is_assumed": false}, "Diastolik": {"low": 69.0, "high": 122.0, "decimal": null, "unit": null, "unit_is_assumed": false}, "Suhu": {"low": 36.0, "high": 39.5, "decimal": ",", "unit": "\u00b0C", "unit_is_assumed": false}, "Trombosit": {"low": 54.0, "high": 357.0, "decimal": null, "unit": null, "unit_is_assumed": false}}, "bands": {}, "synonyms": {"batuk": {"1": "Ya", "ada": "Ya", "benar": "Ya", "betul": "Ya", "centang": "Ya", "checked": "Ya", "iya": "Ya", "present": "Ya", "v": "Ya", "y": "Ya", "ya": "Ya", "yaa": "Ya", "yes": "Ya", "\u00fc": "Ya", "\u221a": "Ya", "\u2611": "Ya", "\u2705": "Ya", "\u2713": "Ya", "\u2714": "Ya", "\u2714\ufe0f": "Ya", "0": "Tidak", "absent": "Tidak", "bukan": "Tidak", "enggak": "Tidak", "f": "Tidak", "gak": "Tidak", "n": "Tidak", "nggak": "Tidak", "no": "Tidak", "salah": "Tidak", "tak": "Tidak", "td": "Tidak", "tdk": "Tidak", "tdk ada": "Tidak", "tidak": "Tidak", "tidak ada": "Tidak", "\u2717": "Tidak", "\u2718": "Tidak", "\u274c": "Tidak", "t": "Tidak"}, "demam": {"1": "Ya", "ada": "Ya", "benar": "Ya", "betul": "Ya", "centang": "Ya", "checked": "Ya", "iya": "Ya", "present": "Ya", "v": "Ya", "y": "Ya", "ya": "Ya", "yaa": "Ya", "yes": "Ya", "\u00fc": "Ya", "\u221a": "Ya", "\u2611": "Ya", "\u2705": "Ya", "\u2713": "Ya", "\u2714": "Ya", "\u2714\ufe0f": "Ya", "0": "Tidak", "absent": "Tidak", "bukan": "Tidak", "enggak": "Tidak", "f": "Tidak", "gak": "Tidak", "n": "Tidak", "nggak": "Tidak", "no": "Tidak", "salah": "Tidak", "tak": "Tidak", "td": "Tidak", "tdk": "Tidak", "tdk ada": "Tidak", "tidak": "Tidak", "tidak ada": "Tidak", "\u2717": "Tidak", "\u2718": "Tidak", "\u274c": "Tidak", "t": "Tidak"}, "diare": {"1": "Ya", "ada": "Ya", "benar": "Ya", "betul": "Ya", "centang": "Ya", "checked": "Ya", "iya": "Ya", "present": "Ya", "v": "Ya", "y": "Ya", "ya": "Ya", "yaa": "Ya", "yes": "Ya", "\u00fc": "Ya", "\u221a": "Ya", "\u2611": "Ya", "\u2705": "Ya", "\u2713": "Ya", "\u2714": "Ya", "\u2714\ufe0f": "Ya", "0": "Tidak", "absent": "Tidak", "bukan": "Tidak", "enggak": "Tidak", "f": "Tidak", "gak": "Tidak", "n": "Tidak", "nggak": "Tidak", "no": "Tidak", "salah": "Tidak", "tak": "Tidak", "td": "Tidak", "tdk": "Tidak", "tdk ada": "Tidak", "tidak": "Tidak", "tidak ada": "Tidak", "\u2717": "Tidak", "\u2718": "Tidak", "\u274c": "Tidak", "t": "Tidak"}, "mual": {"1": "Ya", "ada": "Ya", "benar": "Ya", "betul": "Ya", "centang": "Ya", "checked": "Ya", "iya": "Ya", "present": "Ya", "v": "Ya", "y": "Ya", "ya": "Ya", "yaa": "Ya", "yes": "Ya", "\u00fc": "Ya", "\u221a": "Ya", "\u2611": "Ya", "\u2705": "Ya", "\u2713": "Ya", "\u2714": "Ya", "\u2714\ufe0f": "Ya", "0": "Tidak", "absent": "Tidak", "bukan": "Tidak", "enggak": "Tidak", "f": "Tidak", "gak": "Tidak", "n": "Tidak", "nggak": "Tidak", "no": "Tidak", "salah": "Tidak", "tak": "Tidak", "td": "Tidak", "tdk": "Tidak", "tdk ada": "Tidak", "tidak": "Tidak", "tidak ada": "Tidak", "\u2717": "Tidak", "\u2718": "Tidak", "\u274c": "Tidak", "t": "Tidak"}, "pusing": {"1": "Ya", "ada": "Ya", "benar": "Ya", "betul": "Ya", "centang": "Ya", "checked": "Ya", "iya": "Ya", "present": "Ya", "v": "Ya", "y": "Ya", "ya": "Ya", "yaa": "Ya", "yes": "Ya", "\u00fc": "Ya", "\u221a": "Ya", "\u2611": "Ya", "\u2705": "Ya", "\u2713": "Ya", "\u2714": "Ya", "\u2714\ufe0f": "Ya", "0": "Tidak", "absent": "Tidak", "bukan": "Tidak", "enggak": "Tidak", "f": "Tidak", "gak": "Tidak", "n": "Tidak", "nggak": "Tidak", "no": "Tidak", "salah": "Tidak", "tak": "Tidak", "td": "Tidak", "tdk": "Tidak", "tdk ada": "Tidak", "tidak": "Tidak", "tidak ada": "Tidak", "\u2717": "Tidak", "\u2718": "Tidak", "\u274c": "Tidak", "t": "Tidak"}}, "verbatim": []}','Hasil_Diagnosis','Rekam_Medis',1);
CREATE TABLE rulegen_rules (
	version INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	conditions TEXT NOT NULL, 
	conclusion TEXT NOT NULL, 
	concludes TEXT, 
	shares TEXT, 
	class_cases TEXT, 
	probabilities TEXT, 
	is_new BOOLEAN NOT NULL, 
	PRIMARY KEY (version, number), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_rules" VALUES(4,1,'[["demam","=","Tidak"],["diare","=","Tidak"],["mual","=","Ya"]]','Gastritis',NULL,'[0.4583333333333333,0.5983606557377049,0.6875,0.7702702702702703,0.1896551724137931,0.1896551724137931]','[0.0,0.0,5.0,0.0,0.0,0.0,0.0]','[0.033333333333333326,0.01904761904761905,0.7476190476190476,0.05238095238095236,0.047619047619047616,0.0761904761904762,0.023809523809523808]',0);
INSERT INTO "rulegen_rules" VALUES(4,2,'[["Umur",">",43.0],["Diastolik","<=",94.0]]','Diabetes',NULL,'[0.125,0.24107142857142858,0.39285714285714285,0.39285714285714285]','[0.0,4.0,1.0,0.0,0.0,0.0,0.0]','[0.033333333333333326,0.5904761904761905,0.1761904761904762,0.05238095238095236,0.047619047619047616,0.0761904761904762,0.023809523809523808]',0);
INSERT INTO "rulegen_rules" VALUES(4,3,'[["Diastolik",">",100.0]]','Hipertensi',NULL,'[0.20588235294117646,0.20588235294117646]','[0.0,0.0,0.0,0.0,9.0,1.0,0.0]','[0.019444444444444445,0.011111111111111106,0.019444444444444445,0.030555555555555558,0.7777777777777778,0.12777777777777777,0.013888888888888881]',0);
INSERT INTO "rulegen_rules" VALUES(4,4,'[["diare","=","Ya"]]','Gastroenteritis',NULL,'[0.3048780487804878,0.3048780487804878]','[0.0,0.0,0.0,11.0,0.0,1.0,0.0]','[0.016666666666666677,0.009523809523809525,0.016666666666666677,0.8119047619047618,0.023809523809523808,0.10952380952380952,0.011904761904761904]',0);
INSERT INTO "rulegen_rules" VALUES(4,5,'[["batuk","=","Tidak"],["Trombosit",">",180.0]]','Tifoid',NULL,'[0.29545454545454547,0.43103448275862066,0.4090909090909091,0.4090909090909091]','[0.4090909090909091,0.0,0.0,0.0,0.0,0.0,4.409090909090909]','[0.09422222222222223,0.019555555555555555,0.03422222222222222,0.053777777777777785,0.048888888888888885,0.07822222222222222,0.6711111111111111]',0);
INSERT INTO "rulegen_rules" VALUES(4,6,'[["batuk","=","Tidak"]]','DBD',NULL,'[0.34,0.34]','[6.590909090909091,0.0,0.0,0.0,0.0,0.0,0.5909090909090908]','[0.7432343234323433,0.014521452145214518,0.025412541254125412,0.03993399339933992,0.0363036303630363,0.05808580858085807,0.08250825082508251]',0);
INSERT INTO "rulegen_rules" VALUES(4,7,'[]','ISPA',NULL,'[]','[0.0,0.0,1.0,0.0,1.0,14.0,0.0]','[0.012962962962962968,0.007407407407407411,0.06851851851851852,0.020370370370370372,0.07407407407407408,0.8074074074074074,0.009259259259259259]',0);
INSERT INTO "rulegen_rules" VALUES(7,1,'[["Syok","=","Ya"]]','DBD',NULL,'[0.040983606557377046,0.040983606557377046]','[2.0,0.0,0.0,0.0,0.0,0.0,0.0]','[0.5583333333333333,0.03333333333333333,0.058333333333333334,0.09166666666666666,0.08333333333333333,0.13333333333333333,0.041666666666666664]',1);
INSERT INTO "rulegen_rules" VALUES(7,2,'[["Suhu",">",38.5],["Sistolik","<",115.0]]','Ya','Syok','[0.1388888888888889,0.1721311475409836,0.22727272727272727,0.22727272727272727]','[2.0,0.0,0.0,0.0,0.0,0.0,0.0]',NULL,1);
INSERT INTO "rulegen_rules" VALUES(7,3,'[["diare","=","Tidak"],["batuk","=","Tidak"],["demam","=","Tidak"],["Sistolik","<=",150.0],["mual","=","Tidak"]]','Diabetes',NULL,'[0.5,0.7711864406779662,0.39285714285714285,0.6413043478260869,0.6111111111111112,0.6833333333333333,0.34375,0.5,0.5,0.5]','[0.0,3.0,1.0,0.0,0.0,0.0,1.0]','[0.01695082055019306,0.3929254178848147,0.3172680810563938,0.016789179514443222,0.08274307060857088,0.03317087093469628,0.14015255945088798]',0);
INSERT INTO "rulegen_rules" VALUES(7,4,'[["diare","=","Tidak"],["batuk","=","Tidak"],["demam","=","Tidak"],["Sistolik","<=",150.0],["mual","=","Ya"]]','Gastritis',NULL,'[0.6875,0.75,0.9166666666666666,0.5975609756097561,0.4583333333333333,0.62,0.9166666666666666,0.34375,0.9166666666666666,0.9166666666666666]','[0.0,0.0,5.0,0.0,0.0,0.0,0.0]','[0.016950820550193063,0.11263743271435703,0.6909853946170041,0.016789179514443225,0.08274307060857089,0.033170870934696284,0.046723231060735386]',0);
INSERT INTO "rulegen_rules" VALUES(7,5,'[["diare","=","Tidak"],["batuk","=","Tidak"],["demam","=","Tidak"],["Sistolik",">",150.0]]','Hipertensi',NULL,'[0.9545454545454546,0.7244897959183674,0.9545454545454546,0.5416666666666666,0.9545454545454546,0.525,0.9545454545454546,0.9545454545454546]','[0.0,0.0,0.0,0.0,9.0,1.0,0.0]','[0.0192283848408491,0.05167863932502895,0.10273395476897969,0.008994171437913395,0.6970955478561672,0.09232799083186732,0.02794131093919444]',0);
INSERT INTO "rulegen_rules" VALUES(7,6,'[["diare","=","Tidak"],["batuk","=","Tidak"],["demam","=","Ya"],["Trombosit","<=",95.0]]','DBD',NULL,'[0.9166666666666666,0.6538461538461539,0.9166666666666666,0.36538461538461536,0.9166666666666666,0.95,0.55,0.55]','[6.6,0.0,0.0,0.0,0.0,0.0,0.0]','[0.7008492459804664,0.013747303172709977,0.026582953024439145,0.013316993521747058,0.03911962042244487,0.026524180105361277,0.17985970377283125]',0);
INSERT INTO "rulegen_rules" VALUES(7,7,'[["diare","=","Tidak"],["batuk","=","Tidak"],["demam","=","Ya"],["Trombosit",">",95.0]]','Tifoid',NULL,'[0.5,0.6029411764705882,0.34615384615384615,0.21428571428571427,0.9,0.9,0.9,0.9]','[0.4,0.0,0.0,0.0,0.0,0.0,4.0]','[0.3355003611482357,0.015547281522844564,0.02964702491703192,0.019099862222821427,0.04345795532871092,0.03469229189316079,0.5220552229671948]',0);
INSERT INTO "rulegen_rules" VALUES(7,8,'[["diare","=","Tidak"],["batuk","=","Ya"]]','ISPA',NULL,'[0.868421052631579,0.55,0.9705882352941176,0.9705882352941176]','[0.0,0.0,1.0,0.0,1.0,14.0,0.0]','[0.02656325250490931,0.012250941654898661,0.07721198723138205,0.009533596395027042,0.08859623830491462,0.7668702321196472,0.018973751789220946]',0);
INSERT INTO "rulegen_rules" VALUES(7,9,'[["diare","=","Ya"]]','Gastroenteritis',NULL,'[0.9642857142857143,0.9642857142857143]','[0.0,1.0,0.0,11.0,0.0,1.0,0.0]','[0.019622046049567063,0.07519806188575236,0.019622046049567063,0.7346747493667454,0.028031494356524383,0.1088358551135816,0.014015747178262192]',0);
CREATE TABLE rulegen_surrogates (
	version INTEGER NOT NULL, 
	place INTEGER NOT NULL, 
	node INTEGER NOT NULL, 
	attribute INTEGER NOT NULL, 
	threshold DOUBLE, 
	children TEXT NOT NULL, 
	agreement DOUBLE NOT NULL, 
	adjusted DOUBLE NOT NULL, 
	PRIMARY KEY (version, place), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_surrogates" VALUES(1,0,0,2,NULL,'[1,4]',8.3333333333333337034e-01,2.85714285714285698425e-01);
INSERT INTO "rulegen_surrogates" VALUES(1,1,0,0,3.5,'[4,1]',7.83333333333333325931e-01,7.14285714285714246063e-02);
INSERT INTO "rulegen_surrogates" VALUES(2,0,0,8,38.25,'[1,2]',8.3333333333333337034e-01,5.8333333333333337034e-01);
INSERT INTO "rulegen_surrogates" VALUES(2,1,0,0,28.5,'[2,1]',7.16666666666666674068e-01,2.9166666666666668517e-01);
INSERT INTO "rulegen_surrogates" VALUES(2,2,0,5,NULL,'[2,1]',0.65,0.125);
INSERT INTO "rulegen_surrogates" VALUES(2,3,0,6,111.5,'[2,1]',0.65,0.125);
INSERT INTO "rulegen_surrogates" VALUES(2,4,0,7,72.5,'[2,1]',6.33333333333333303727e-01,8.33333333333333287074e-02);
INSERT INTO "rulegen_surrogates" VALUES(3,0,0,6,107.5,'[1,2]',8.9583333333333337034e-01,1.66666666666666657414e-01);
INSERT INTO "rulegen_surrogates" VALUES(3,1,0,7,71.5,'[1,2]',8.9583333333333337034e-01,1.66666666666666657414e-01);
INSERT INTO "rulegen_surrogates" VALUES(3,2,0,8,38.45,'[2,1]',8.9583333333333337034e-01,1.66666666666666657414e-01);
INSERT INTO "rulegen_surrogates" VALUES(3,3,2,0,18.5,'[10,3]',7.54716981132075526161e-01,2.35294117647058820264e-01);
INSERT INTO "rulegen_surrogates" VALUES(3,4,3,0,21.5,'[4,5]',8.61111111111111160454e-01,5.45454545454545414173e-01);
INSERT INTO "rulegen_surrogates" VALUES(3,5,3,6,110.5,'[4,5]',8.3333333333333337034e-01,4.54545454545454530315e-01);
INSERT INTO "rulegen_surrogates" VALUES(3,6,3,7,73.5,'[4,5]',8.3333333333333337034e-01,4.54545454545454530315e-01);
INSERT INTO "rulegen_surrogates" VALUES(3,7,3,5,NULL,'[4,5]',7.22222222222222209886e-01,9.09090909090909116141e-02);
INSERT INTO "rulegen_surrogates" VALUES(3,8,5,7,101.5,'[6,9]',1.0,1.0);
INSERT INTO "rulegen_surrogates" VALUES(3,9,5,0,56.5,'[6,9]',0.8,0.5);
INSERT INTO "rulegen_surrogates" VALUES(3,10,5,5,NULL,'[6,9]',0.8,0.5);
INSERT INTO "rulegen_surrogates" VALUES(3,11,5,4,NULL,'[9,6]',0.76,0.4);
INSERT INTO "rulegen_surrogates" VALUES(3,12,6,8,37.05,'[7,8]',1.0,1.0);
INSERT INTO "rulegen_surrogates" VALUES(3,13,6,6,119.5,'[7,8]',0.8,0.6);
INSERT INTO "rulegen_surrogates" VALUES(3,14,6,7,79.5,'[7,8]',0.8,0.6);
INSERT INTO "rulegen_surrogates" VALUES(3,15,6,0,28.5,'[8,7]',0.7,0.4);
INSERT INTO "rulegen_surrogates" VALUES(3,16,6,4,NULL,'[8,7]',0.6,0.2);
CREATE TABLE rulegen_trees (
	version INTEGER NOT NULL, 
	event TEXT, 
	figures TEXT NOT NULL, 
	PRIMARY KEY (version), 
	FOREIGN KEY(version) REFERENCES rulegen_versions (version)
);
INSERT INTO "rulegen_trees" VALUES(1,NULL,'{"has_surrogates":true,"is_strict":true,"fills":null,"cp":0.01,"validation":[]}');
INSERT INTO "rulegen_trees" VALUES(2,'Pulang','{"has_surrogates":true,"is_strict":false,"fills":null,"cp":12.66,"validation":[]}');
INSERT INTO "rulegen_trees" VALUES(3,NULL,'{"has_surrogates":true,"is_strict":true,"fills":null,"cp":0.01,"validation":[]}');
INSERT INTO "rulegen_trees" VALUES(5,NULL,'{"has_surrogates":false,"is_strict":false,"fills":[1.0,0.0,0.0,0.0,0.0,0.0,126.7833333,84.18333333,37.39166667,235.6666667],"cp":0.0,"validation":[]}');
CREATE TABLE rulegen_versions (
	version INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	source TEXT NOT NULL, 
	derived_from TEXT, 
	records_without_case INTEGER, 
	target TEXT NOT NULL, 
	classes TEXT NOT NULL, 
	settings TEXT NOT NULL, 
	recipe TEXT NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "rulegen_versions" VALUES(1,'2027-01-02 13:23:05.750936','Kasus','Rekam_Medis',0,'Lama_Rawat','[]','{"target":"Lama_Rawat","task":"regression","event":null,"weights":null,"frequency":null,"patient":null,"exclude":["Pulang","Hasil_Diagnosis"],"keep":[],"decimal":null,"date_order":null,"visit_date":null,"long":[],"types":{},"units":{},"missing_marks":{},"merge":{},"bands":{},"algorithm":"cart","criterion":"variance","exponent":null,"simplify":false,"groups":false,"prune":true,"pruning_confidence":0.25,"cp":0.01,"pruning":null,"folds":0,"max_depth":30,"max_rules":null,"min_cases":7.0,"min_split":20.0,"min_improvement":0.0,"surrogates":5,"missing":null,"class_weights":{},"balance":null,"costs":{},"positive":null,"seed":0,"smoothing":4}','{"long":null,"replacements":{},"derivations":[{"sources":["Tanggal_Lahir","Tanggal_Kunjungan"],"products":["Umur"],"orders":["dmy","dmy"],"months_a_unit":12,"kind":"age"},{"sources":["Tekanan_Darah"],"products":["Sistolik","Diastolik"],"kind":"pressure"},{"sources":["Keluhan"],"products":["batuk","demam","diare","mual","pusing"],"places":{"batuk":0,"demam":1,"diare":2,"mual":3,"pusing":4},"kind":"symptoms"}],"left_out":{"No_RM":"identifier","Tanggal_Kunjungan":"date","Tanggal_Lahir":"date","Pulang":"excluded","Hasil_Diagnosis":"excluded"},"scales":{"Umur":{"low":1.0,"high":68.0,"decimal":null,"unit":"tahun","unit_is_assumed":true},"Sistolik":{"low":104.0,"high":184.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Diastolik":{"low":69.0,"high":122.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Suhu":{"low":36.0,"high":39.5,"decimal":",","unit":"°C","unit_is_assumed":false},"Trombosit":{"low":54.0,"high":357.0,"decimal":null,"unit":null,"unit_is_assumed":false}},"bands":{},"synonyms":{"batuk":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"demam":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"diare":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"mual":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"pusing":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"}},"verbatim":[]}');
INSERT INTO "rulegen_versions" VALUES(2,'2027-01-02 13:23:06.895841','Kasus','Rekam_Medis',0,'Lama_Rawat','[]','{"target":"Lama_Rawat","task":"survival","event":"Pulang","weights":null,"frequency":null,"patient":null,"exclude":["Hasil_Diagnosis"],"keep":[],"decimal":null,"date_order":null,"visit_date":null,"long":[],"types":{},"units":{},"missing_marks":{},"merge":{},"bands":{},"algorithm":"cart","criterion":"log-rank","exponent":null,"simplify":false,"groups":false,"prune":true,"pruning_confidence":0.25,"cp":null,"pruning":null,"folds":0,"max_depth":30,"max_rules":null,"min_cases":7.0,"min_split":20.0,"min_improvement":0.0,"surrogates":5,"missing":null,"class_weights":{},"balance":null,"costs":{},"positive":null,"seed":0,"smoothing":4}','{"long":null,"replacements":{},"derivations":[{"sources":["Tanggal_Lahir","Tanggal_Kunjungan"],"products":["Umur"],"orders":["dmy","dmy"],"months_a_unit":12,"kind":"age"},{"sources":["Tekanan_Darah"],"products":["Sistolik","Diastolik"],"kind":"pressure"},{"sources":["Keluhan"],"products":["batuk","demam","diare","mual","pusing"],"places":{"batuk":0,"demam":1,"diare":2,"mual":3,"pusing":4},"kind":"symptoms"}],"left_out":{"No_RM":"identifier","Tanggal_Kunjungan":"date","Tanggal_Lahir":"date","Hasil_Diagnosis":"excluded"},"scales":{"Umur":{"low":1.0,"high":68.0,"decimal":null,"unit":"tahun","unit_is_assumed":true},"Sistolik":{"low":104.0,"high":184.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Diastolik":{"low":69.0,"high":122.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Suhu":{"low":36.0,"high":39.5,"decimal":",","unit":"°C","unit_is_assumed":false},"Trombosit":{"low":54.0,"high":357.0,"decimal":null,"unit":null,"unit_is_assumed":false}},"bands":{},"synonyms":{"batuk":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"demam":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"diare":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"mual":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"pusing":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"}},"verbatim":[]}');
INSERT INTO "rulegen_versions" VALUES(3,'2027-01-02 13:23:07.145200','Kasus','Rekam_Medis',0,'Hasil_Diagnosis','["DBD","Diabetes","Gastritis","Gastroenteritis","Hipertensi","ISPA","Tifoid"]','{"target":null,"task":"classification","event":null,"weights":null,"frequency":null,"patient":null,"exclude":["Lama_Rawat","Pulang"],"keep":[],"decimal":null,"date_order":null,"visit_date":null,"long":[],"types":{},"units":{},"missing_marks":{},"merge":{},"bands":{},"algorithm":"cart","criterion":"gini","exponent":null,"simplify":false,"groups":false,"prune":true,"pruning_confidence":0.25,"cp":0.01,"pruning":null,"folds":0,"max_depth":30,"max_rules":null,"min_cases":3.0,"min_split":10.0,"min_improvement":0.0,"surrogates":5,"missing":null,"class_weights":{},"balance":null,"costs":{"DBD":["3"]},"positive":null,"seed":0,"smoothing":4}','{"long":null,"replacements":{},"derivations":[{"sources":["Tanggal_Lahir","Tanggal_Kunjungan"],"products":["Umur"],"orders":["dmy","dmy"],"months_a_unit":12,"kind":"age"},{"sources":["Tekanan_Darah"],"products":["Sistolik","Diastolik"],"kind":"pressure"},{"sources":["Keluhan"],"products":["batuk","demam","diare","mual","pusing"],"places":{"batuk":0,"demam":1,"diare":2,"mual":3,"pusing":4},"kind":"symptoms"}],"left_out":{"No_RM":"identifier","Tanggal_Kunjungan":"date","Tanggal_Lahir":"date","Lama_Rawat":"excluded","Pulang":"excluded"},"scales":{"Umur":{"low":1.0,"high":68.0,"decimal":null,"unit":"tahun","unit_is_assumed":true},"Sistolik":{"low":104.0,"high":184.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Diastolik":{"low":69.0,"high":122.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Suhu":{"low":36.0,"high":39.5,"decimal":",","unit":"°C","unit_is_assumed":false},"Trombosit":{"low":54.0,"high":357.0,"decimal":null,"unit":null,"unit_is_assumed":false}},"bands":{},"synonyms":{"batuk":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"demam":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"diare":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"mual":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"pusing":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"}},"verbatim":[]}');
INSERT INTO "rulegen_versions" VALUES(4,'2027-01-02 13:23:12.631947','Kasus','Rekam_Medis',0,'Hasil_Diagnosis','["DBD","Diabetes","Gastritis","Gastroenteritis","Hipertensi","ISPA","Tifoid"]','{"target":null,"task":"classification","event":null,"weights":null,"frequency":null,"patient":null,"exclude":["Lama_Rawat","Pulang"],"keep":[],"decimal":null,"date_order":null,"visit_date":null,"long":[],"types":{},"units":{},"missing_marks":{},"merge":{},"bands":{},"algorithm":"c45","criterion":"gain-ratio","exponent":null,"simplify":true,"groups":false,"prune":true,"pruning_confidence":0.25,"cp":null,"pruning":null,"folds":0,"max_depth":null,"max_rules":null,"min_cases":2.0,"min_split":null,"min_improvement":0.0,"surrogates":5,"missing":null,"class_weights":{},"balance":null,"costs":{},"positive":null,"seed":0,"smoothing":4}','{"long":null,"replacements":{},"derivations":[{"sources":["Tanggal_Lahir","Tanggal_Kunjungan"],"products":["Umur"],"orders":["dmy","dmy"],"months_a_unit":12,"kind":"age"},{"sources":["Tekanan_Darah"],"products":["Sistolik","Diastolik"],"kind":"pressure"},{"sources":["Keluhan"],"products":["batuk","demam","diare","mual","pusing"],"places":{"batuk":0,"demam":1,"diare":2,"mual":3,"pusing":4},"kind":"symptoms"}],"left_out":{"No_RM":"identifier","Tanggal_Kunjungan":"date","Tanggal_Lahir":"date","Lama_Rawat":"excluded","Pulang":"excluded"},"scales":{"Umur":{"low":1.0,"high":68.0,"decimal":null,"unit":"tahun","unit_is_assumed":true},"Sistolik":{"low":104.0,"high":184.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Diastolik":{"low":69.0,"high":122.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Suhu":{"low":36.0,"high":39.5,"decimal":",","unit":"°C","unit_is_assumed":false},"Trombosit":{"low":54.0,"high":357.0,"decimal":null,"unit":null,"unit_is_assumed":false}},"bands":{},"synonyms":{"batuk":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"demam":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"diare":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"mual":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"pusing":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"}},"verbatim":[]}');
INSERT INTO "rulegen_versions" VALUES(5,'2027-01-02 13:23:12.860273','Kasus','Rekam_Medis',0,'Hasil_Diagnosis','["DBD","Diabetes","Gastritis","Gastroenteritis","Hipertensi","ISPA","Tifoid"]','{"target":null,"task":"classification","event":null,"weights":null,"frequency":null,"patient":null,"exclude":["Lama_Rawat","Pulang"],"keep":[],"decimal":null,"date_order":null,"visit_date":null,"long":[],"types":{},"units":{},"missing_marks":{},"merge":{},"bands":{"Umur":["Anak < 18 <= Dewasa"]},"algorithm":"c45","criterion":"gain-ratio","exponent":null,"simplify":false,"groups":false,"prune":true,"pruning_confidence":0.25,"cp":null,"pruning":null,"folds":0,"max_depth":null,"max_rules":null,"min_cases":2.0,"min_split":null,"min_improvement":0.0,"surrogates":5,"missing":"impute","class_weights":{},"balance":null,"costs":{},"positive":null,"seed":0,"smoothing":4}','{"long":null,"replacements":{},"derivations":[{"sources":["Tanggal_Lahir","Tanggal_Kunjungan"],"products":["Umur"],"orders":["dmy","dmy"],"months_a_unit":12,"kind":"age"},{"sources":["Tekanan_Darah"],"products":["Sistolik","Diastolik"],"kind":"pressure"},{"sources":["Keluhan"],"products":["batuk","demam","diare","mual","pusing"],"places":{"batuk":0,"demam":1,"diare":2,"mual":3,"pusing":4},"kind":"symptoms"}],"left_out":{"No_RM":"identifier","Tanggal_Kunjungan":"date","Tanggal_Lahir":"date","Lama_Rawat":"excluded","Pulang":"excluded"},"scales":{"Umur":{"low":1.0,"high":68.0,"decimal":null,"unit":"tahun","unit_is_assumed":true},"Sistolik":{"low":104.0,"high":184.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Diastolik":{"low":69.0,"high":122.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Suhu":{"low":36.0,"high":39.5,"decimal":",","unit":"°C","unit_is_assumed":false},"Trombosit":{"low":54.0,"high":357.0,"decimal":null,"unit":null,"unit_is_assumed":false}},"bands":{"Umur":{"labels":["Anak","Dewasa"],"edges":[18.0],"edge_goes_up":[true]}},"synonyms":{"Umur":{},"batuk":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"demam":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"diare":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"mual":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"pusing":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"}},"verbatim":[]}');
INSERT INTO "rulegen_versions" VALUES(6,'2027-01-02 13:23:12.975908','Kasus','Rekam_Medis',0,'Hasil_Diagnosis','["DBD","Diabetes","Gastritis","Gastroenteritis","Hipertensi","ISPA","Tifoid"]','{"target":null,"task":"classification","event":null,"weights":null,"frequency":null,"patient":null,"exclude":["Lama_Rawat","Pulang"],"keep":[],"decimal":null,"date_order":null,"visit_date":null,"long":[],"types":{},"units":{},"missing_marks":{},"merge":{},"bands":{},"algorithm":"c45","criterion":"gain-ratio","exponent":null,"simplify":false,"groups":false,"prune":true,"pruning_confidence":0.25,"cp":null,"pruning":null,"folds":0,"max_depth":null,"max_rules":null,"min_cases":2.0,"min_split":null,"min_improvement":0.0,"surrogates":5,"missing":null,"class_weights":{},"balance":null,"costs":{},"positive":null,"seed":0,"smoothing":4}','{"long":null,"replacements":{},"derivations":[{"sources":["Tanggal_Lahir","Tanggal_Kunjungan"],"products":["Umur"],"orders":["dmy","dmy"],"months_a_unit":12,"kind":"age"},{"sources":["Tekanan_Darah"],"products":["Sistolik","Diastolik"],"kind":"pressure"},{"sources":["Keluhan"],"products":["batuk","demam","diare","mual","pusing"],"places":{"batuk":0,"demam":1,"diare":2,"mual":3,"pusing":4},"kind":"symptoms"}],"left_out":{"No_RM":"identifier","Tanggal_Kunjungan":"date","Tanggal_Lahir":"date","Lama_Rawat":"excluded","Pulang":"excluded"},"scales":{"Umur":{"low":1.0,"high":68.0,"decimal":null,"unit":"tahun","unit_is_assumed":true},"Sistolik":{"low":104.0,"high":184.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Diastolik":{"low":69.0,"high":122.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Suhu":{"low":36.0,"high":39.5,"decimal":",","unit":"°C","unit_is_assumed":false},"Trombosit":{"low":54.0,"high":357.0,"decimal":null,"unit":null,"unit_is_assumed":false}},"bands":{},"synonyms":{"batuk":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"demam":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"diare":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"mual":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"pusing":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"}},"verbatim":[]}');
INSERT INTO "rulegen_versions" VALUES(7,'2027-01-02 13:23:13.079722','Rekam_Medis',NULL,NULL,'Hasil_Diagnosis','["DBD","Diabetes","Gastritis","Gastroenteritis","Hipertensi","ISPA","Tifoid"]','{"target":null,"task":"classification","event":null,"weights":null,"frequency":null,"patient":null,"exclude":["Lama_Rawat","Pulang"],"keep":[],"decimal":null,"date_order":null,"visit_date":null,"long":[],"types":{},"units":{},"missing_marks":{},"merge":{},"bands":{},"algorithm":"c45","criterion":"gain-ratio","exponent":null,"simplify":false,"groups":false,"prune":true,"pruning_confidence":0.25,"cp":null,"pruning":null,"folds":0,"max_depth":null,"max_rules":null,"min_cases":2.0,"min_split":null,"min_improvement":0.0,"surrogates":5,"missing":null,"class_weights":{},"balance":null,"costs":{},"positive":null,"seed":0,"smoothing":4.0}','{"long":null,"replacements":{},"derivations":[{"sources":["Tanggal_Lahir","Tanggal_Kunjungan"],"products":["Umur"],"orders":["dmy","dmy"],"months_a_unit":12,"kind":"age"},{"sources":["Tekanan_Darah"],"products":["Sistolik","Diastolik"],"kind":"pressure"},{"sources":["Keluhan"],"products":["batuk","demam","diare","mual","pusing"],"places":{"batuk":0,"demam":1,"diare":2,"mual":3,"pusing":4},"kind":"symptoms"}],"left_out":{"No_RM":"identifier","Tanggal_Kunjungan":"date","Tanggal_Lahir":"date","Lama_Rawat":"excluded","Pulang":"excluded"},"scales":{"Umur":{"low":1.0,"high":68.0,"decimal":null,"unit":"tahun","unit_is_assumed":true},"Sistolik":{"low":104.0,"high":184.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Diastolik":{"low":69.0,"high":122.0,"decimal":null,"unit":null,"unit_is_assumed":false},"Suhu":{"low":36.0,"high":39.5,"decimal":",","unit":"°C","unit_is_assumed":false},"Trombosit":{"low":54.0,"high":357.0,"decimal":null,"unit":null,"unit_is_assumed":false}},"bands":{},"synonyms":{"batuk":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"demam":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"diare":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"mual":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"pusing":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"},"Syok":{"1":"Ya","ada":"Ya","benar":"Ya","betul":"Ya","centang":"Ya","checked":"Ya","iya":"Ya","present":"Ya","v":"Ya","y":"Ya","ya":"Ya","yaa":"Ya","yes":"Ya","ü":"Ya","√":"Ya","☑":"Ya","✅":"Ya","✓":"Ya","✔":"Ya","✔️":"Ya","0":"Tidak","absent":"Tidak","bukan":"Tidak","enggak":"Tidak","f":"Tidak","gak":"Tidak","n":"Tidak","nggak":"Tidak","no":"Tidak","salah":"Tidak","tak":"Tidak","td":"Tidak","tdk":"Tidak","tdk ada":"Tidak","tidak":"Tidak","tidak ada":"Tidak","✗":"Tidak","✘":"Tidak","❌":"Tidak","t":"Tidak"}},"verbatim":[]}');
COMMIT;
